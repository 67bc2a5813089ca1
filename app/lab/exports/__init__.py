"""Networks as files: for another lab, for NumPy, for ONNX runtimes and for spreadsheets."""
