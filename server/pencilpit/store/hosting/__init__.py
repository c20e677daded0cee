"""What is kept of hosted bots: submissions, their files and logs, and the work for runners."""
