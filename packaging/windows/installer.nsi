; Installs for one user, with no administrator. packaging/installers.py defines VERSION, PROGRAM,
; KIB, OUTPUT, COMPRESSOR and COMPRESS.
Target amd64-unicode
SetCompressor ${COMPRESSOR}
SetCompress ${COMPRESS}

!include LogicLib.nsh
!include MUI2.nsh
!include WinVer.nsh

!define NAME "Desktop Search"
!define DATA "$LOCALAPPDATA\desktop-search"
!define UNINSTALL_KEY "Software\Microsoft\Windows\CurrentVersion\Uninstall\desktop-search"

Name "${NAME}"
OutFile "${OUTPUT}"
BrandingText "${NAME} ${VERSION}"
RequestExecutionLevel user
ManifestDPIAware true

!define MUI_ICON "${PROGRAM}/desktop-search.ico"
!define MUI_UNICON "${PROGRAM}/desktop-search.ico"
!define MUI_WELCOMEPAGE_TEXT "This installs ${NAME} ${VERSION} for you alone.$\n$\nIf an earlier \
    version is running, it is closed and replaced. Your index and settings are kept."
!define MUI_FINISHPAGE_RUN "$INSTDIR\pythonw.exe"
!define MUI_FINISHPAGE_RUN_PARAMETERS "-m desktop_search"
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

; The folder cannot be chosen, because an upgrade or an uninstall deletes all that is in it.
!macro SetFolder
    StrCpy $INSTDIR "$LOCALAPPDATA\Programs\${NAME}"
!macroend

; Leaves the exit status in $0.
!macro Python ARGUMENTS
    nsExec::ExecToLog '"$INSTDIR\python.exe" ${ARGUMENTS}'
    Pop $0
!macroend

!macro Step STEP
    !insertmacro Python '"$INSTDIR\setup_steps.py" ${STEP}'
!macroend

; Nothing is deleted while the program runs. Its Python cannot be opened for writing until then.
!macro Stop
    ${DoWhile} ${FileExists} "$INSTDIR\python.exe"
        !insertmacro Step stop
        ClearErrors
        FileOpen $0 "$INSTDIR\pythonw.exe" a
        FileClose $0
        FileOpen $0 "$INSTDIR\python.exe" a
        FileClose $0
        ${IfNot} ${Errors}
            ${Break}
        ${ElseIf} ${Cmd} `MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION "${NAME} could not be \
            stopped. Quit it, and then try again." /SD IDCANCEL IDCANCEL`
            Abort "Nothing was changed."
        ${EndIf}
    ${Loop}
!macroend

!macro AnnouncePath
    SendMessage ${HWND_BROADCAST} ${WM_SETTINGCHANGE} 0 "STR:Environment" /TIMEOUT=2000
!macroend

Function .onInit
    ${IfNot} ${AtLeastWin10}
        MessageBox MB_ICONSTOP "${NAME} needs Windows 10 or later." /SD IDOK
        Abort
    ${EndIf}
    !insertmacro SetFolder
FunctionEnd

Function un.onInit
    !insertmacro SetFolder
FunctionEnd

Section
    !insertmacro Stop
    SetDetailsPrint textonly
    RMDir /r "$INSTDIR"
    SetOutPath "$INSTDIR"
    File /r "${PROGRAM}/*"
    SetDetailsPrint both
    ; The last page starts the program here. Windows cannot delete a program's current folder.
    SetOutPath "$PROFILE"

    WriteUninstaller "$INSTDIR\Uninstall.exe"
    WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayName "${NAME}"
    WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayVersion "${VERSION}"
    WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayIcon "$INSTDIR\desktop-search.ico"
    WriteRegStr HKCU "${UNINSTALL_KEY}" InstallLocation "$INSTDIR"
    WriteRegStr HKCU "${UNINSTALL_KEY}" UninstallString '"$INSTDIR\Uninstall.exe"'
    WriteRegStr HKCU "${UNINSTALL_KEY}" QuietUninstallString '"$INSTDIR\Uninstall.exe" /S'
    WriteRegDWORD HKCU "${UNINSTALL_KEY}" EstimatedSize ${KIB}
    WriteRegDWORD HKCU "${UNINSTALL_KEY}" NoModify 1
    WriteRegDWORD HKCU "${UNINSTALL_KEY}" NoRepair 1

    !insertmacro Step add-to-path
    !insertmacro AnnouncePath
    !insertmacro Python "-m desktop_search launcher"
    ${If} $0 != 0
        Abort "The Start menu entry could not be made. The details say why."
    ${EndIf}
SectionEnd

Section Uninstall
    !insertmacro Stop
    !insertmacro Python "-m desktop_search launcher --remove"
    RMDir "$APPDATA\desktop-search"  ; It held the icon.
    !insertmacro Step remove-from-path
    !insertmacro AnnouncePath
    SetDetailsPrint textonly
    RMDir /r "$INSTDIR"
    SetDetailsPrint both
    DeleteRegKey HKCU "${UNINSTALL_KEY}"

    ; A folder that the user named may hold other things, so it is never deleted.
    ReadEnvStr $1 DESKTOP_SEARCH_HOME
    ${If} $1 != ""
        MessageBox MB_ICONINFORMATION "The index holds the text of your files, and has not been \
            deleted. It is in:$\n$\n$1" /SD IDOK
    ${EndIf}
    ${If} ${FileExists} "${DATA}\*"
    ${AndIf} ${Cmd} `MessageBox MB_YESNO|MB_ICONQUESTION|MB_DEFBUTTON2 "The index holds the text \
        of your files. It is with your settings, marks and search history in:$\n$\n${DATA}$\n$\n\
        Delete that folder too? Your own files are not touched." /SD IDNO IDYES`
        ClearErrors
        RMDir /r "${DATA}"
        ${If} ${Errors}
            MessageBox MB_ICONEXCLAMATION "Some of ${DATA} could not be deleted."
        ${EndIf}
    ${EndIf}
SectionEnd
