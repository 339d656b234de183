/* Sends one request to a program again and again, and waits for each reply: the least that a test runner must do. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int main(int count, char** arguments) {
  int requests[2], replies[2];
  if (count != 4 || pipe(requests) != 0 || pipe(replies) != 0) return 2;
  if (fork() == 0) {
    dup2(requests[0], 0);
    dup2(replies[1], 1);
    close(requests[1]);
    return execl(arguments[1], arguments[1], (char*)0);
  }
  close(replies[1]);
  for (long left = atol(arguments[3]); left > 0; --left) {
    char reply[4096];
    if (write(requests[1], arguments[2], strlen(arguments[2])) < 0 || read(replies[0], reply, sizeof reply) <= 0) return 1;
  }
  return 0;
}
