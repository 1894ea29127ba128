<Solution>
  <SchedulingPeriodID>sample</SchedulingPeriodID>
  <Assignment><Date>2025-03-08</Date><Employee>0</Employee><ShiftType>E</ShiftType></Assignment>
  <Assignment><Date>2025-03-09</Date><Employee>1</Employee><ShiftType>E</ShiftType></Assignment>
</Solution>
