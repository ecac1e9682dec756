"""The first paper's pipeline: spectral clustering, skip-gram vectors and their EM refinement."""
