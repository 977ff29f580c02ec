import "./actions.js";
import "./board.js";
import "./dialogs.js";
import "./navigation.js";
import { connect, keepAsking } from "./connection.js";
import { refresh } from "./live.js";

connect(refresh);
keepAsking(refresh);
