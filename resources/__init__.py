"""Icons, the launcher entry and the sample folder."""
