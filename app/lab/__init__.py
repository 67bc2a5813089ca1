"""What users do with networks. The API and the pages both come through here."""
