<?xml version="1.0" encoding="UTF-8"?>
<SchedulingPeriod ID="sample">
  <StartDate>2025-03-07</StartDate>
  <EndDate>2025-03-09</EndDate>
  <ShiftTypes>
    <Shift ID="E"><StartTime>06:30:00</StartTime><EndTime>14:30:00</EndTime></Shift>
  </ShiftTypes>
  <Contracts>
    <Contract ID="full">
      <MinConsecutiveWorkingDays on="1" weight="3">2</MinConsecutiveWorkingDays>
      <CompleteWeekends weight="4">true</CompleteWeekends>
    </Contract>
  </Contracts>
  <Employees>
    <Employee ID="0"><ContractID>full</ContractID></Employee>
    <Employee ID="1"><ContractID>full</ContractID></Employee>
  </Employees>
  <CoverRequirements>
    <DayOfWeekCover>
      <Day>Saturday</Day>
      <Cover><Shift>E</Shift><Preferred>1</Preferred></Cover>
    </DayOfWeekCover>
    <DayOfWeekCover>
      <Day>Sunday</Day>
      <Cover><Shift>E</Shift><Preferred>1</Preferred></Cover>
    </DayOfWeekCover>
  </CoverRequirements>
  <DayOffRequests>
    <DayOff weight="2"><EmployeeID>1</EmployeeID><Date>2025-03-09</Date></DayOff>
  </DayOffRequests>
</SchedulingPeriod>
