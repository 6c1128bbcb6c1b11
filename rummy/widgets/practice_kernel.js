// Sends requests to Python, one at a time, and notices when no answer can come.

const SLOW = 400; // milliseconds until the table says that it is thinking
const UNHEARD = 4000; // until it says that Python has not even begun
const GRACE = 1500; // for an answer to be drawn after the kernel has gone idle

// `onTrouble` is called when `trouble` changes. That is the name of the label to show, or null.
function connect(model, onTrouble, signal) {
  const link = { waiting: false, trouble: null, send, answered };
  const kernel = model.widget_manager?.kernel; // only JupyterLab and Notebook have it
  let timers = [];
  let request = null;

  function report(trouble) {
    link.trouble = trouble;
    onTrouble();
  }

  function answered() {
    timers.splice(0).forEach(clearTimeout);
    [request, link.waiting, link.trouble] = [null, false, null];
  }

  function giveUp(trouble) {
    answered();
    report(trouble);
  }

  function send(message) {
    if (link.waiting || link.trouble === "gone") return;
    [request, link.waiting] = [message, true];
    const unheard = setTimeout(() => report("unheard"), UNHEARD);
    timers = [setTimeout(() => report("waiting"), SLOW), unheard];
    const status = ({ content }) => {
      if (request !== message) return;
      clearTimeout(unheard);
      if (content.execution_state === "idle") timers.push(setTimeout(() => giveUp("unanswered"), GRACE));
      else if (link.trouble === "unheard") report("waiting");
    };
    // JupyterLab 4.4 to 4.6 sends to a subshell, a thread that no interrupt reaches. That cannot be switched off when
    // the table is drawn, as the subshell is still starting, and it takes effect only after this task.
    if (kernel?.commsOverSubshells) kernel.commsOverSubshells = "disabled";
    setTimeout(() => model.send(message, { iopub: { status } }));
  }

  const onGone = () => giveUp("gone");
  const onStatus = (_, status) => ["restarting", "autorestarting", "dead"].includes(status) && onGone();
  kernel?.statusChanged?.connect(onStatus);
  kernel?.disposed?.connect(onGone);
  signal.addEventListener("abort", () => {
    answered();
    kernel?.statusChanged?.disconnect(onStatus);
    kernel?.disposed?.disconnect(onGone);
  });
  return link;
}
