"""`report`: stored runs as one HTML page, with CSV and JSON exports."""
