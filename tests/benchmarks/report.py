"""Printing figures beside their targets."""

import os
import platform


class Report:
    def __init__(self):
        self.missed = 0
        print(f"Python {platform.python_version()}, {platform.machine()}, {os.cpu_count()} cores")

    def figure(self, what, value, unit="", *, at_least=None, at_most=None, note=""):
        target, met = "", True
        if at_least is not None:
            target, met = f"at least {at_least:,}", value >= at_least
        if at_most is not None:
            target, met = f"at most {at_most:,}", value <= at_most
        self.missed += not met
        verdict = f"({target}: {'met' if met else 'MISSED'})" if target else ""
        number = f"{value:,.0f}" if value >= 1000 else f"{value:.2f}"
        print(f"{what:<52}{number:>12} {unit:<10}{verdict} {note}".rstrip(), flush=True)

    def finish(self):
        print(f"{self.missed} targets missed")
        raise SystemExit(bool(self.missed))
