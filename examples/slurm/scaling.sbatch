#!/bin/bash
# Usage: sbatch scaling.sbatch [OPTIONS OF RUN]
# Strong scaling, and the cost of messages. Ridgeline starts a job step for each number of ranks.
#SBATCH --nodes=2 --ntasks-per-node=4 --time=0:30:00
set -e
launcher='srun --kill-on-bad-exit'
ridgeline run diffusion --ranks "$(seq -s, 2 2 "$SLURM_NTASKS")" --threads "${SLURM_CPUS_PER_TASK:-1}" \
  --launcher "$launcher" --json scaling.json "$@"
ridgeline run ping-pong ping-ping --launcher "$launcher --distribution=cyclic" --json network.json
