package dev.unspool.base;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.util.Objects;

/** Ends a command. The message is for the user: it names the thing, the cause and the way out. */
public class Failure extends RuntimeException {
  private static final long serialVersionUID = 1;

  public Failure(String message) {
    super(message);
  }

  /** Reads as "{@code attempt}: No such file or directory". */
  public Failure(String attempt, IOException cause) {
    super(attempt + ": " + reason(cause), cause);
  }

  public String message() {
    return Objects.requireNonNull(getMessage());
  }

  private static String reason(IOException problem) {
    String reason =
        switch (problem) {
          case NoSuchFileException _ -> "No such file or directory";
          case AccessDeniedException _ -> "Permission denied";
          case NotDirectoryException _ -> "Not a directory";
          case FileAlreadyExistsException _ -> "File exists";
          case FileSystemException other -> other.getReason();
          default -> problem.getMessage();
        };
    return Objects.requireNonNullElse(reason, "Input/output error");
  }
}
