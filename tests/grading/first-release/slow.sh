#!/bin/sh
# A bin for each item.
read n rest; sleep 0.5; echo "$n"; seq "$n"
