import "./actions.js";
import "./board.js";
import "./navigation.js";
import { connect } from "./live.js";

connect();
