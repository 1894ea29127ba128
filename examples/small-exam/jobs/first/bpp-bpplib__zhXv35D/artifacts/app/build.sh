#!/bin/bash
cp solver.sh solver
chmod +x solver
