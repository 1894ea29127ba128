<Solution>
  <SchedulingPeriodID>sample</SchedulingPeriodID>
  <Assignment><Date>2025-03-08</Date><Employee>0</Employee><ShiftType>E</ShiftType></Assignment>
</Solution>
