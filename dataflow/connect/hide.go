package connect

import (
	"net/url"
	"regexp"
	"strings"
	"sync"
)

// What follows the colon is a port, and no password, if it is only digits up to a slash, a question mark or a space.
var (
	// passwordOfAddress is for a text that is one address, where people also type spaces.
	passwordOfAddress = regexp.MustCompile(`(?i)^(\s*(?:postgres(?:ql)?|mysql|mariadb|sqlserver|mssql|oracle|ldaps?|amqps?|s?ftp)://[^:/\[]*):(\d*[^\d/?\s].*|/.*|\d*)(@)`)
	passwordInText    = regexp.MustCompile(`(?i)(\b[a-z][a-z0-9]*://[^:/\[\s]*:)(?:\d*[^\d/?\s]\S*|/\S*|\d*)(@)`)
	passwordOption    = regexp.MustCompile(`(?i)(\b[a-z][a-z0-9]*:\S*[?&;])((?:password|pwd|pass)=)([^&;\s]*)([&;]?)`)
	// passwordInPairs is as other programs have it: host=db password=secret.
	passwordInPairs = regexp.MustCompile(`(?i)(\b(?:host|server|user|uid|user id|dbname)=.*\b(?:password|pwd)=)[^;\s]+`)
)

// Hide takes the passwords out of any addresses in a text.
func Hide(text string) string {
	text = passwordInPairs.ReplaceAllString(text, "$1***")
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

// used has the passwords with which this program has tried to log in.
var used sync.Map

// HideUsed is Hide for the words of others, such as a server or a command. It also takes out those passwords, wherever they stand.
func HideUsed(text string) string {
	for password := range used.Range {
		text = strings.ReplaceAll(text, password.(string), "***")
	}
	return Hide(text)
}
