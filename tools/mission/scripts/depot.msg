NEXT_MESSAGE_ID_NUMBER 1
Welcome=Either way round the ring leads to the last lift.
