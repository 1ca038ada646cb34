NEXT_MESSAGE_ID_NUMBER 1
Welcome=The last hive is in the stockyard behind you. It holds the lift's door shut.
DoorOpen=Either way round the ring leads to the last lift.
Closing=The mine is quiet again
