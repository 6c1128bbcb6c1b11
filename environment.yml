# The same lab from conda-forge. Create it from the top of the checkout.
name: rummy-lab
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - anywidget>=0.9.13
  - babel>=2.14
  - beautifulsoup4>=4.12
  - charset-normalizer>=3.4
  - filelock>=3.13
  - ipykernel>=6.29
  - ipywidgets>=8.1
  - jinja2>=3.1
  - jupyterlab>=4.2
  - lark>=1.2
  - latex2mathml>=3.77
  - matplotlib-base>=3.9
  - nbconvert>=7.16.5
  - nbformat>=5.10
  - numba>=0.62,<0.69
  - numpy>=2
  - pandas>=2.2
  - papermill>=2.6
  - pillow>=10
  - platformdirs>=4
  - psutil>=5.9
  - pyarrow>=16
  - pyyaml>=6
  - scikit-learn>=1.5
  - scipy>=1.13
  - threadpoolctl>=3.1
  - tqdm>=4.66
  # For clusters and the tests.
  - distributed>=2024.8
  - hypothesis
  - jsonschema
  - pytest
  - pytest-xdist
  - pip
  - pip:
      # This package. It brings the Korean font, which conda-forge does not have.
      - -e .
      - cma
      - duckdb
      - highspy
      - pettingzoo>=1.25
      - playwright
