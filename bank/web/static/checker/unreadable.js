"use strict";

// A file that is none of ours, or is of a newer format. Nothing is said of whether it is honest.
class Unreadable extends Error {}
