<Solution>
  <Games>
    <ScheduledMatch home="0" away="3" slot="0"/>
    <ScheduledMatch home="1" away="2" slot="0"/>
    <ScheduledMatch home="2" away="0" slot="1"/>
    <ScheduledMatch home="3" away="1" slot="1"/>
    <ScheduledMatch home="0" away="1" slot="2"/>
    <ScheduledMatch home="2" away="3" slot="2"/>
    <ScheduledMatch home="3" away="0" slot="3"/>
    <ScheduledMatch home="2" away="1" slot="3"/>
    <ScheduledMatch home="0" away="2" slot="4"/>
    <ScheduledMatch home="1" away="3" slot="4"/>
    <ScheduledMatch home="1" away="0" slot="5"/>
    <ScheduledMatch home="3" away="2" slot="5"/>
  </Games>
</Solution>
