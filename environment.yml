name: gemsim
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - anywidget>=0.9
  - cloudpickle>=3
  - filelock>=3.25
  - ipykernel!=7.0.0
  - ipywidgets>=8.1
  - jinja2>=3.1
  - joblib>=1.4
  - jupyterlab>=4.2
  - matplotlib-base>=3.9
  - numba>=0.65,<0.69
  - numpy>=2
  - openpyxl>=3.1
  - pandas>=2.2
  - platformdirs>=4
  - psutil>=6
  - pyarrow>=18
  - pydantic>=2.9
  - scipy>=1.13
  - tqdm>=4.66
  - typer>=0.17.5
  - pip
  - pip:
      - -e .[pdf]
