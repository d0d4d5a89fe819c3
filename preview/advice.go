package preview

import "regexp"

// windowAdvice has the advice of messages that is for the command line, and what to do in the window instead.
var windowAdvice = []struct {
	given   *regexp.Regexp
	instead string
}{
	{regexp.MustCompile(`download its .* with "sluice model download.*", or set model_folder`), "choose Download above"},
	{regexp.MustCompile(`add it with sluice connection add`), "add it with New, or under Tools > Connections"},
	{regexp.MustCompile(`store one with sluice connection password, or name an environment variable: \?password_env=NAME`), "edit the connection to give it one"},
	{regexp.MustCompile(`(:| as) \?ca=FILE`), " in the connection, under Certificate authority"},
}

// InWindow words a message's advice for someone at the window.
func InWindow(message string) string {
	for _, advice := range windowAdvice {
		message = advice.given.ReplaceAllString(message, advice.instead)
	}
	return message
}
