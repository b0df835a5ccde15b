#!/bin/bash
# One solve on all of the job's tasks. For GPUs, add --gpus-per-task=1 here.
#SBATCH --nodes=2 --ntasks-per-node=4 --time=0:30:00
set -e
srun --kill-on-bad-exit ridgeline diffuse --input field.npy --steps 1000 -o out.npy \
  --threads "${SLURM_CPUS_PER_TASK:-1}"
