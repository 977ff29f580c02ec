import "./actions.js";
import "./board.js";
import "./navigation.js";
import { connect } from "./connection.js";
import { refresh } from "./live.js";

connect(refresh);
