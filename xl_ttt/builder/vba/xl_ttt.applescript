-- Excel for Mac may not start a program itself, so its VBA calls this through AppleScriptTask.
-- The first line of the message is the Python to start, and the rest is the request.
on RunBridge(theMessage)
	set lineEnd to offset of linefeed in theMessage
	set thePython to text 1 thru (lineEnd - 1) of theMessage
	set theRequest to text (lineEnd + 1) thru -1 of theMessage

	set theCommand to quotedPath(thePython)
	-- Programs started from the Dock have a bare PATH, so ask the user's login shell for theirs.
	if thePython is "python" then set theCommand to "\"$(\"${SHELL:-/bin/zsh}\" -l -c 'command -v python3' </dev/null | tail -n 1)\""
	try
		return do shell script "printf %s " & quoted form of theRequest & " | " & theCommand & " -E -P -m xl_ttt.hosts.bridge" without altering line endings
	on error theReason number theStatus
		-- AppleScriptTask turns every error into the same one, so the reason travels as a reply.
		if theReason contains "Operation not permitted" then return replySaying("Python did not start (Operation not permitted): macOS keeps its folder from Excel, so install xl_ttt outside Downloads, Documents and Desktop, and run \"xl-ttt play\".")
		-- With these the shell says that Python is too old or missing, or lacks the package.
		if {2, 127} contains theStatus or theReason contains "No module named" then return ""
		set theLine to theStatus as text
		repeat with eachLine in paragraphs of theReason
			if length of eachLine > 0 then set theLine to eachLine as text
		end repeat
		return replySaying("Python did not start (" & theLine & "): run \"xl-ttt doctor\" in Terminal.")
	end try
end RunBridge

on replySaying(theSentence)
	return "xl_ttt" & tab & "1" & linefeed & "say" & tab & theSentence & linefeed & "end" & linefeed
end replySaying

-- Excel's own HOME is its sandbox, so a Python under the user's home is left for this shell to find.
on quotedPath(thePath)
	if thePath starts with "$HOME/" then return "\"$HOME\"" & quoted form of (text 6 thru -1 of thePath)
	return quoted form of thePath
end quotedPath
