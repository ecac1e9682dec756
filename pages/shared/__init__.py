"""What the pages share. Everything here needs Streamlit; the logic is in `wsi_core`."""
