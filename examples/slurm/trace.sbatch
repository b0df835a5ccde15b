#!/bin/bash
# Usage: sbatch trace.sbatch PROGRAM [ARGUMENTS]
# Traces every rank into one folder, which all nodes must reach, and then merges what is there.
#SBATCH --nodes=2 --ntasks-per-node=4 --time=0:30:00
export RIDGELINE_TRACE_DIR=$PWD/trace-$SLURM_JOB_ID
srun --kill-on-bad-exit env LD_PRELOAD="$(ridgeline trace --library)" "$@"
status=$?
ridgeline trace -o "$RIDGELINE_TRACE_DIR" && exit $status
