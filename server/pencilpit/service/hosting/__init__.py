"""Hosted bots on the server: taking them in, and leasing their matches to runners."""
