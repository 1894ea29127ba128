"""`bench`: the speed of each verifier on this machine. benchmarks/ shares its inputs."""
