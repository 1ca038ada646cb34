NEXT_MESSAGE_ID_NUMBER 1
Welcome=The mine is sealed. The control room's key is in the crystal cave.
KeyName=Control room key
FieldDown=The force field is down for 30 seconds. A missile will break the window.
TooLate=The force field is back. Throw the switch again.
Escaped=The lift is in the tower across the crater.
Hurry=Ten seconds until the force field comes back.
