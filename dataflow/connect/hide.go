package connect

import (
	"net/url"
	"regexp"
)

// What follows the colon is a port, and no password, if it is only digits up to a slash, a question mark or a space.
var (
	// passwordOfAddress is for a text that is one address, where people also type spaces.
	passwordOfAddress = regexp.MustCompile(`(?i)^(\s*(?:postgres(?:ql)?|mysql|mariadb|sqlserver|mssql|oracle|ldaps?|amqps?|s?ftp)://[^:/\[]*):(\d*[^\d/?\s].*|/.*|\d*)(@)`)
	passwordInText    = regexp.MustCompile(`(?i)(\b[a-z][a-z0-9]*://[^:/\[\s]*:)(?:\d*[^\d/?\s]\S*|/\S*|\d*)(@)`)
	passwordOption    = regexp.MustCompile(`(?i)(\b[a-z][a-z0-9]*:\S*[?&;])((?:password|pwd|pass)=)([^&;\s]*)([&;]?)`)
)

// Hide takes the passwords out of any addresses in a text.
func Hide(text string) string {
	text = passwordOfAddress.ReplaceAllString(text, "$1:***$3")
	text = passwordInText.ReplaceAllString(text, "$1***$2")
	return passwordOption.ReplaceAllString(text, "$1$2***$4")
}

// CutPassword parts an address from the password that it holds, if any.
func CutPassword(address string) (without, password string) {
	if found := passwordOption.FindStringSubmatch(address); found != nil {
		address, password = passwordOption.ReplaceAllString(address, "$1"), found[3]
	}
	if found := passwordOfAddress.FindStringSubmatch(address); found != nil {
		address, password = passwordOfAddress.ReplaceAllString(address, "$1$3"), found[2]
	}
	if plain, err := url.PathUnescape(password); err == nil {
		password = plain
	}
	return address, password
}
