// Keeps pmutop's privilege from spilling into users' files and commands.
#pragma once

#include "base/error.h"

// With file capabilities, keeps only those that `measuring` the kernel can use, and while it keeps
// any, hides the environment from every library. Refuses to run set-user-ID.
MUST_USE bool privilege_confine(bool measuring, struct error *err);

// As root, makes this thread create files as the user who owns a folder above `path`, if there is
// one. With `only_sudo_user`, it must be the nearest folder, and that of whoever ran sudo.
void privilege_act_as_owner(const char *path, bool only_sudo_user);
void privilege_act_as_self(void);

// For a command's process before its exec: an ordinary user's keeps no capability.
bool privilege_drop(void);
