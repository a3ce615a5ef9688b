// Every test in one process, so that each browser starts once.

import "./moving.js";
import "./cutting.js";
import "./exploring.js";
import "./reading.js";
import "./touch.js";
import "./keyboard.js";
import "./pairing.js";
import "./paper.js";
import "./large.js";
