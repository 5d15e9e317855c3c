name: manifold-lab
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - anywidget>=0.9
  - ipywidgets>=8.1
  - jupyterlab>=4.2
  - matplotlib>=3.10
  - numpy>=2.1
  - pandas>=2.2.2
  - pillow>=10
  - pooch>=1.8
  - requests>=2.28
  - scikit-learn>=1.6
  - scipy>=1.15
  - threadpoolctl>=3.1
  - tqdm>=4.66
  - hatchling>=1.27
  - hypothesis>=6.100
  - nbval>=0.11
  - polars>=1
  - pytest>=8
  - pip
  - pip:
      - jupyterlab-deck>=0.2
      - playwright>=1.45
      - scikit-dimension>=0.3
      - -e .
