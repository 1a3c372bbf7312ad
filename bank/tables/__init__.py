"""Published odds, the tables that offer them, and the room that they share."""
