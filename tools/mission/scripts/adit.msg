NEXT_MESSAGE_ID_NUMBER 1
Welcome=The mine is sealed. The control room's key is in the crystal cave.
KeyName=Control room key
FieldDown=The force field is down for 30 seconds. A missile will break the window.
TooLate=The force field is back. Throw the switch again.
Escaped=A hive in the crater keeps the lift sealed. Destroy it.
TowerOpen=The lift is in the tower across the crater.
Opening=THE ADIT|Nine days since the machines sealed the mine
Hurry=Ten seconds until the force field comes back.
