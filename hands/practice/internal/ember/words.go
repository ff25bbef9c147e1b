package ember

// words is what the bars say. They and the cards are all the help that a newcomer gets.
type words struct {
	chapter   chapter
	goal, how string
}

var chapterNames = [chapters]string{"The Owl", "The Road", "The Reefs", "The Door"}

var lessons = [chapters]words{
	{owlChapter, "Listen well. You will need what the owl tells you.", "Cross: next    Options: pause"},
	{roadChapter, "The fox runs by itself. Move when an enemy is a fox's length from its nose.", "Cross: jump a beetle    Circle: slide under wasps    Options: pause"},
	{seaChapter, "Keep the green arch in the middle of the screen, to sail through it.", "Left stick: steer left and right    Options: pause"},
	{doorChapter, "Press the owl's three signs, in order.", "Forgotten them? After three wrong tries the owl gives new ones."},
}

func (s *state) words() words {
	if s.screen == storyScreen {
		return words{owlChapter, "One evening the beacon went out, and only the ducks saw it.", "Cross: skip"}
	}
	say := lessons[s.chapter]
	if s.chapter == doorChapter && s.door.refused {
		say.goal = "Wrong. Press the owl's three signs, in order."
	}
	return say
}
