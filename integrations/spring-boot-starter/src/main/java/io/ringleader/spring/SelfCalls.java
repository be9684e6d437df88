package io.ringleader.spring;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.asm.ClassReader;
import org.springframework.asm.ClassVisitor;
import org.springframework.asm.Handle;
import org.springframework.asm.MethodVisitor;
import org.springframework.asm.Opcodes;
import org.springframework.asm.SpringAsmInfo;
import org.springframework.asm.Type;
import org.springframework.core.BridgeMethodResolver;
import org.springframework.util.ClassUtils;

/**
 * Reads a bean's bytecode for calls of its own {@link LeaderOnly} methods, which miss the proxy.
 */
final class SelfCalls {
  /** By name and descriptor, also those that a generic supertype knows them by. */
  private final Map<String, LeaderOnlyMethod> guarded = new HashMap<>();

  private final Set<Class<?>> hierarchy = new LinkedHashSet<>();

  /** Internal names. Interfaces are left out: a call through one is usually to another object. */
  private final Set<String> ownClasses = new HashSet<>();

  private SelfCalls(Class<?> beanType, List<LeaderOnlyMethod> uses) {
    for (Class<?> type = beanType; type != null; type = type.getSuperclass()) {
      hierarchy.add(type);
      ownClasses.add(Type.getInternalName(type));
    }
    hierarchy.addAll(ClassUtils.getAllInterfacesForClassAsSet(beanType));
    for (LeaderOnlyMethod use : uses) {
      for (Method method : use.method().getDeclaringClass().getDeclaredMethods()) {
        if (BridgeMethodResolver.findBridgedMethod(method).equals(use.method())) {
          guarded.put(method.getName() + Type.getMethodDescriptor(method), use);
        }
      }
    }
  }

  static void refuse(Class<?> beanType, List<LeaderOnlyMethod> uses) {
    SelfCalls calls = new SelfCalls(beanType, uses);
    // The JDK's helpers, such as Consumer.andThen, are not the application's calls.
    calls.hierarchy.removeIf(type -> type.getName().startsWith("java."));
    for (Class<?> type : calls.hierarchy) {
      for (Class<?> member : type.getNestMembers()) {
        if (seesThisOf(member, type)) {
          calls.read(member, type);
        }
      }
    }
  }

  private static boolean seesThisOf(@Nullable Class<?> inner, Class<?> outer) {
    return outer.equals(inner)
        || (inner != null
            && !Modifier.isStatic(inner.getModifiers())
            && seesThisOf(inner.getEnclosingClass(), outer));
  }

  private void read(Class<?> type, Class<?> outer) {
    try (InputStream bytes = type.getResourceAsStream(ClassUtils.getClassFileName(type))) {
      // A generated class has no file.
      if (bytes != null) {
        new ClassReader(bytes).accept(new Methods(type, outer), ClassReader.SKIP_DEBUG);
      }
    } catch (IOException e) {
      throw new UncheckedIOException("cannot read " + type, e);
    }
  }

  private final class Methods extends ClassVisitor {
    private final Class<?> type;
    private final Class<?> outer;

    Methods(Class<?> type, Class<?> outer) {
      super(SpringAsmInfo.ASM_VERSION);
      this.type = type;
      this.outer = outer;
    }

    @Override
    public @Nullable MethodVisitor visitMethod(
        int access, String caller, String descriptor, String signature, String[] exceptions) {
      if ((access & Opcodes.ACC_BRIDGE) != 0) {
        return null;
      }
      LeaderOnlyMethod callerUse = type.equals(outer) ? guarded.get(caller + descriptor) : null;
      return new MethodVisitor(SpringAsmInfo.ASM_VERSION) {
        @Override
        public void visitMethodInsn(
            int opcode, String owner, String name, String called, boolean isInterface) {
          check(owner, name + called);
        }

        @Override
        public void visitInvokeDynamicInsn(
            String name, String called, Handle bootstrap, Object... arguments) {
          for (Object argument : arguments) {
            if (argument instanceof Handle reference) {
              check(reference.getOwner(), reference.getName() + reference.getDesc());
            }
          }
        }

        private void check(String owner, String method) {
          LeaderOnlyMethod use = guarded.get(method);
          if (use != null
              && (ownClasses.contains(owner) || owner.equals(Type.getInternalName(outer)))
              && (callerUse == null || !callerUse.election().equals(use.election()))) {
            throw use.refusal(
                ("is called from %s.%s() in its own class, which would bypass the proxy and run on"
                        + " every member; annotate the caller instead, or move it to another bean")
                    .formatted(type.getName(), caller));
          }
        }
      };
    }
  }
}
