site_name: gemsim
strict: true
use_directory_urls: false  # So that the pages open straight from the disk.

validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn

theme:
  name: readthedocs
  highlightjs: false  # It would come from the network.
extra_css: [style.css]

markdown_extensions:
  - pymdownx.highlight:
      noclasses: true
  - pymdownx.superfences

plugins:
  - mkdocstrings:
      handlers:
        python:
          paths: [.]
          options:
            docstring_section_style: list
            filters: ["!^_"]
            inherited_members: true
            members_order: source
            separate_signature: true
            show_bases: false
            show_labels: false
            show_root_full_path: false
            show_root_heading: true
            show_source: false

nav:
  - Contents: README.md
  - getting-started.md
  - glossary.md
  - How-to:
      - how-to/diagnosing.md
      - how-to/rules.md
      - how-to/measuring.md
      - how-to/own-metrics.md
      - how-to/studies.md
      - how-to/move-values.md
      - how-to/playtests.md
      - how-to/widgets.md
      - how-to/playing.md
      - how-to/bots.md
      - how-to/tournaments.md
      - how-to/reports.md
      - how-to/large-runs.md
      - how-to/prototypes.md
      - how-to/compiled-games.md
  - Reference:
      - reference/gems.md
      - reference/spider.md
      - reference/pavilion.md
      - reference/prototypes.md
      - reference/bots.md
      - reference/runs.md
      - reference/metrics.md
      - reference/statistics.md
      - reference/studies.md
      - reference/command-line.md
      - reference/formats.md
      - reference/performance.md
      - reference/architecture.md
  - API:
      - api/README.md
      - api/playing.md
      - api/analyses.md
      - api/results.md
      - api/studies.md
      - api/plots.md
      - api/widgets.md
      - api/bots.md
      - api/own-games.md
      - api/errors.md
