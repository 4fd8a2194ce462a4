/* Prints the addresses of a host, as the C library that it is linked with resolves it. */
#include <netdb.h>
#include <stdio.h>

int main(int count, char **arguments) {
    struct addrinfo hints = {.ai_socktype = SOCK_STREAM}, *found;
    char address[NI_MAXHOST];
    if (count != 2) return 2;
    printf("lookup %s:", arguments[1]);
    if (getaddrinfo(arguments[1], NULL, &hints, &found) != 0) {
        puts(" not found");
        return 1;
    }
    for (; found; found = found->ai_next) {
        getnameinfo(found->ai_addr, found->ai_addrlen, address, sizeof address, NULL, 0, NI_NUMERICHOST);
        printf(" %s", address);
    }
    puts("");
    return 0;
}
