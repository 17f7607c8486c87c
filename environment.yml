name: gemsim
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - cloudpickle>=3
  - ipywidgets>=8.1
  - joblib>=1.4
  - jupyterlab>=4.2
  - matplotlib-base>=3.9
  - numba>=0.65
  - numpy>=2
  - openpyxl>=3.1
  - pandas>=2.2
  - pyarrow>=18
  - pydantic>=2.9
  - scipy>=1.13
  - tqdm>=4.66
  - typer>=0.15
  - pip
  - pip:
      - -e .
