"""Task folders for Harbor, and the reward of a trial. Nothing here imports Harbor."""
