"""What this machine offers: cores, memory, the sandbox, and the executor that shares them out."""
