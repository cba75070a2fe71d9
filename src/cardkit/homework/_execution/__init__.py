"""Run each submission's tests in a worker process, with a sandbox and resource limits."""
