package door

import "oriel/engine"

const stepExample = `{"ms": 600, "left_stick": [0, -1], "r2": 0.5, "buttons": ["cross"]}`

var actions = []*Action{
	declare(Action{
		Name: "status", Audience: Private, Effect: Poll,
		Summary: "What holds now: play, the owner's usable words, your requests, signals and eyes.",
	}, `{}`, status),
	declare(Action{
		Name: "list_consoles", Audience: Private, Effect: Read,
		Summary: "List the consoles. practice is always there.",
	}, `{}`, listConsoles),
	declare(Action{
		Name: "list_words", Audience: Private, Effect: Read,
		Summary: "List the words that status has no room for.",
	}, `{"limit": 20}`, listWords),
	declare(Action{
		Name: "ask_dad", Audience: Private, Effect: Create,
		Summary: "Ask the owner to let you play, or else use an eye. Approval opens it.",
	}, `{"console": "practice", "title": "Lantern", "minutes": 30, "why": "I would like to finish it."}`, askDad),
	declare(Action{
		Name: "await_dad", Audience: Private, Effect: Poll,
		Summary: "Go on waiting for the answer to ask_dad.",
	}, `{"wait": 25}`, awaitDad),
	declare(Action{
		Name: "open_play", Audience: Others, Effect: Create,
		Summary: "Open play on a word of the owner's that names the title.",
	}, `{"console": "practice", "title": "Lantern", "minutes": 30}`, openPlay),
	declare(Action{
		Name: "play", Audience: Session, Effect: Send,
		Summary: "Run controller steps. A later call takes over from running ones.",
	}, `{"session": "1", "steps": [{"ms": 600, "left_stick": [0, -1]}, {"tap": "cross"}], "look": true}`, play),
	declare(Action{
		Name: "look", Audience: Private, Effect: Poll,
		Summary: "See the screen, or through an open eye. Crop to read small text.",
	}, `{"width": 640, "crop": [0.5, 0, 0.5, 0.25]}`, look),
	declare(Action{
		Name: "wait", Audience: Private, Effect: Poll,
		Summary: "Press nothing, and wake when the owner speaks or hands back, play opens or ends, a cue is true, or your long sequence is over.",
	}, `{"seconds": 0.2, "look": true}`, waitFor),
	declareStop("let_go", "Release the controller at once, and keep the session.", (*engine.Engine).LetGo),
	declareStop("close_play", "End the session when your own play is done. Playing again takes the owner's word.", (*engine.Engine).StopPlay),
	declare(Action{
		Name: "press_once", Audience: Others, Effect: Send,
		Summary: "Spend the owner's word to connect, press one button and disconnect.",
	}, `{"console": "practice", "title": "Lantern", "button": "cross"}`, pressOnce),
	declare(Action{
		Name: "get_settings", Audience: Private, Effect: Read,
		Summary: "List the settings and their ranges.",
	}, `{}`, getSettings),
	declare(Action{
		Name: "set_setting", Audience: Private, Effect: Update,
		Summary: "Change a setting. You may tighten a guard; only the owner loosens one.",
	}, `{"key": "replay_default_seconds", "value": "45"}`, setSetting),
	declare(Action{
		Name: "get_notes", Audience: Private, Effect: Read,
		Summary: "Read your notes on a game.",
	}, `{"title": "Lantern"}`, getNotes),
	declare(Action{
		Name: "set_notes", Audience: Private, Effect: Update,
		Summary: "Replace your notes on a game: controls, progress, what to try. They come back when it next opens.",
	}, `{"title": "Lantern", "text": "Cross picks things up."}`, setNotes),
	declare(Action{
		Name: "get_playbook", Audience: Private, Effect: Read,
		Summary: "Read a game's notes, cues and macros; with no title, list the games.",
	}, `{"title": "Lantern"}`, getPlaybook),
	declare(Action{
		Name: "set_playbook", Audience: Private, Effect: Update,
		Summary: "Save cues and macros that worked, to use by name. A like cue keeps its pixels.",
	}, `{"title": "Lantern", "cues": {"dark": {"color": "#000000", "above": 0.9}}, "macros": {"jump": [{"ms": 300, "buttons": ["cross"]}]}}`, setPlaybook),
	declare(Action{
		Name: "activity", Audience: Private, Effect: Read,
		Summary: "Read the log, newest first.",
	}, `{"limit": 20}`, activity),
	declare(Action{
		Name: "receipts", Audience: Private, Effect: Read,
		Summary: "Read the receipts of calls, newest first.",
	}, `{"limit": 20}`, receipts),
	declare(Action{
		Name: "open_eyes", Audience: Others, Effect: Create, Eyes: true,
		Summary: "Open an eye (a camera) for look, on a word for that eye.",
	}, `{"eye": "desk", "minutes": 10}`, openEyes),
	declare(Action{
		Name: "start_watch", Audience: Others, Effect: Create, Eyes: true,
		Summary: "Record an eye, on a word with record. No play meanwhile.",
	}, `{"eye": "desk"}`, startWatch),
	declare(Action{
		Name: "save_replay", Audience: Others, Effect: Create, Draft: true, Eyes: true,
		Summary: "Cut the last seconds of the watch, or of play with record_play on. It is a draft for the owner to see, or with the owner's word a published clip.",
	}, `{"seconds": 30}`, saveReplay),
	declare(Action{
		Name: "close_eyes", Audience: Private, Effect: Stop, Eyes: true,
		Summary: "Close every eye, or one, and its recording.",
	}, `{}`, closeEyes),
	forEyes(declareStop("stop_watch", "Stop recording an eye.", (*engine.Engine).StopWatch)),
	forEyes(declareStop("park_cameras", "Close every eye and turn the cameras away.", (*engine.Engine).Park)),
	declareStop("manual", "Let go and hand the controls to the owner, who alone can hand them back.", (*engine.Engine).Manual),
}
