<?xml version="1.0" encoding="UTF-8"?>
<Instance>
  <Structure>
    <Format leagueIds="0">
      <numberRoundRobin>2</numberRoundRobin>
      <compactness>C</compactness>
      <gameMode>P</gameMode>
    </Format>
  </Structure>
  <Resources>
    <Teams><team id="0"/><team id="1"/><team id="2"/><team id="3"/></Teams>
    <Slots><slot id="0"/><slot id="1"/><slot id="2"/><slot id="3"/><slot id="4"/><slot id="5"/></Slots>
  </Resources>
  <Constraints>
    <CapacityConstraints>
      <CA1 teams="3" slots="0" mode="H" min="0" max="0" penalty="1" type="HARD"/>
      <CA1 teams="0" slots="0;2" mode="H" min="0" max="1" penalty="5" type="SOFT"/>
    </CapacityConstraints>
    <SeparationConstraints>
      <SE1 teams="0;1;2" mode1="SLOTS" min="3" penalty="10" type="SOFT"/>
    </SeparationConstraints>
  </Constraints>
</Instance>
