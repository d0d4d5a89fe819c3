package format

import (
	"path"
	"path/filepath"
	"strings"

	"sluice/dataflow/lazy"
)

const clusterSchemes = `s3a?|gs|abfss?|wasbs?|hdfs|file`

var (
	serverInPath  = lazy.Regexp(`(?i)^(s?ftp|` + clusterSchemes + `)://[^/]*`)
	clusterInPath = lazy.Regexp(`^(` + clusterSchemes + `)://`)
)

// IsOnCluster reports whether a remote path is one that a Spark cluster reads and writes, such as s3a://bucket/a.csv.
func IsOnCluster(whole string) bool { return clusterInPath().MatchString(whole) }

// CutServer splits a path into its server, such as sftp://host, and the rest. One on this machine has no server.
func CutServer(whole string) (server, rest string) {
	server = serverInPath().FindString(whole)
	return server, whole[len(server):]
}

// IsRemote reports whether a path is on a server.
func IsRemote(whole string) bool { return serverInPath().MatchString(whole) }

// folderOf, pathIn and absolute are those of package filepath, for paths on servers too.
func folderOf(whole string) string {
	if server, rest := CutServer(whole); server != "" {
		return server + path.Dir("/"+strings.TrimPrefix(rest, "/"))
	}
	return filepath.Dir(whole)
}

func pathIn(folder, name string) string {
	if server, rest := CutServer(folder); server != "" {
		return server + path.Join("/", rest, name)
	}
	return filepath.Join(folder, name)
}

func absolute(whole string) string {
	if !IsRemote(whole) {
		whole, _ = filepath.Abs(whole)
	}
	return whole
}
