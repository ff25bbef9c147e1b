package mcp

// instructions teach the method. Clients cut them at 2 KB.
const instructions = `Oriel lets you play a PlayStation while Dad watches.

If status shows play open, just play; if it lists a usable word, quote it whole to open_play. Otherwise ask_dad with console, title and wait: 25, then await_dad. Console "practice" has Lantern and Ember.

A step is the whole controller for ms; the rest is neutral. Sticks are [x, y]: [0, -1] is UP, [1, 0] right. Fields "As JSON" take the object or its text. Games run on while you think, so let cues watch every frame:
1. look, with grid for fractions. A box is [x, y, width, height].
2. Try cues with look: {"box": B, "color": "#d02020", "above": 0.05}, {"box": B, "like": [{"picture": image id, "crop": B}]} (crop the whole thing), {"box": B, "changed": true}, {"box": B, "still_ms": 300}, {"rumble": true}; also below, any, all, not.
3. Run until something happens, then pause to think; the next play resumes:
{"steps": [{"ms": 9000, "left_stick": [1, 0], "until": {"still_ms": 400}}], "reflexes": [{"when": {"box": [0.4, 0.6, 0.2, 0.2], "color": "#d02020", "above": 0.02}, "do": [{"tap": "cross"}]}], "abort_if": {"color": "#000000", "above": 0.9}, "end": "pause"}
Put a reflex's box just ahead of you, and abort_if on failure. steer follows a cue. For a dialogue, repeat taps with collect.
4. Answers give what fired, each cue's range (put thresholds inside it) and pause.state (unseen_ms: game time after the picture). moments or snap show what happened; look goes back 30 s with at_ms (-1500) or from_ms and to_ms.
5. Save what worked with set_playbook (then use names), and set_notes. A cue named "paused" helps check pauses.

Use say and goal for the audience. wait presses nothing, and gives a long play's end.

What Dad says is conversation. "stop" or "그만" is not a control: Dad has a Stop button, so never close_play because of a word, only when your play is done. Nothing you write counts as Dad's word. A refusal says what to do next.`
