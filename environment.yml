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
  - ipython>=8.12
  - ipywidgets>=8.1
  - jinja2>=3.1
  - jupyter_client>=8
  - jupyterlab>=4.2
  - lark>=1.2
  - latex2mathml>=3.77
  - lazy-loader>=0.4
  - matplotlib-base>=3.9
  - mistune>=3
  - nbclient>=0.8
  - nbconvert>=7.16.5
  - nbformat>=5.10
  - nh3>=0.2.21
  - numba>=0.62,<0.69
  - numpy>=2
  - pandas>=2.2
  - papermill>=2.6
  - pillow>=10
  - platformdirs>=4
  - psutil>=5.9
  - pyarrow>=16
  - pyyaml>=6
  - pyzmq>=25
  - tqdm>=4.66
  - traitlets>=5.9
  # For training, clusters and the tests.
  - scikit-learn>=1.5
  - scipy>=1.13
  - threadpoolctl>=3.1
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
